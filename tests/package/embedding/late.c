int is_linked(void) { return 1; }
