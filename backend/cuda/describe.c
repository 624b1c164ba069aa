#include "backend/cuda/describe.h"

#include "backend/cuda/driver.h"
#include "backend/cuda/nvrtc.h"
#include "backend/cuda/nvrtc_table.h"
#include "policy/error.h"
#include "policy/report.h"

/* Makes no context, which would take memory on a GPU that others may be using. */
static strake_status describe_device(FILE *report, const char *label, int ordinal) {
  CUdevice device;
  char name[128];
  int major, minor, processors;
  STRAKE_TRY(STRAKE_CU(cuDeviceGet, &device, ordinal));
  STRAKE_TRY(STRAKE_CU(cuDeviceGetName, name, sizeof name, device));
  STRAKE_TRY(STRAKE_CU(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                       device));
  STRAKE_TRY(STRAKE_CU(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                       device));
  STRAKE_TRY(STRAKE_CU(cuDeviceGetAttribute, &processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                       device));
  strake_report_line(report, label, "%s, sm_%d%d, %d multiprocessors", name, major, minor,
                     processors);
  return STRAKE_OK;
}

void strake_cuda_describe_devices(FILE *report) {
  int count = 0;
  if (strake_driver_load() != STRAKE_OK || STRAKE_CU(cuDeviceGetCount, &count) != STRAKE_OK) {
    strake_report_failure(report, "driver");
    return;
  }
  strake_report_line(report, "driver", "for CUDA %d.%d", strake_driver.version / 1000,
                     strake_driver.version % 1000 / 10);
  for (int ordinal = 0; ordinal < count; ordinal++) {
    char label[32];
    snprintf(label, sizeof label, "cuda:%d", ordinal);
    if (describe_device(report, label, ordinal) != STRAKE_OK) strake_report_failure(report, label);
  }
}

void strake_cuda_describe_compiler(FILE *report) {
  /* The driver, if there is one, decides which NVRTC will do. */
  strake_driver_load();
  if (strake_nvrtc_load() != STRAKE_OK)
    strake_report_failure(report, "NVRTC");
  else
    strake_report_line(report, "NVRTC", "%u.%u at %s", strake_nvrtc.version / 100,
                       strake_nvrtc.version % 100, strake_nvrtc.path);
}
