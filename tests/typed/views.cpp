#include "views.c"
