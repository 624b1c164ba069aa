/* The version of these headers. strake_version() gives that of the library that is loaded. */
#ifndef STRAKE_VERSION_H
#define STRAKE_VERSION_H

/* CMake and the Python package read these three lines. */
#define STRAKE_VERSION_MAJOR 0
#define STRAKE_VERSION_MINOR 2
#define STRAKE_VERSION_PATCH 0

/* For comparing, also in #if: 1.2.3 is 10203. */
#define STRAKE_VERSION \
  (STRAKE_VERSION_MAJOR * 10000 + STRAKE_VERSION_MINOR * 100 + STRAKE_VERSION_PATCH)

#endif
