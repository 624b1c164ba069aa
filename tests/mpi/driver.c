/* A stand-in for the CUDA driver, which only counts three devices. */
int cuInit(unsigned flags) { return (int)flags; }

int cuDeviceGetCount(int *count) {
  *count = 3;
  return 0;
}
