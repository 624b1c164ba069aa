#include "tuning/gpu_settings.h"

uint32_t strake_sm_best_load(uint32_t sm) {
  return sm >= 90 ? STRAKE_LOAD_BULK : sm >= 80 ? STRAKE_LOAD_ASYNC : STRAKE_LOAD_PLAIN;
}

static bool is_data_center_sm(uint32_t sm) { return sm == 80 || sm == 90 || sm / 10 == 10; }

uint32_t strake_sm_threads(uint32_t sm) {
  return is_data_center_sm(sm) ? 2048 : sm >= 80 ? 1536 : 1024;
}

uint32_t strake_sm_blocks(uint32_t sm) { return is_data_center_sm(sm) ? 32 : sm >= 89 ? 24 : 16; }

uint32_t strake_sm_shared_bytes(uint32_t sm) {
  return (sm == 80 || sm == 87 ? 163 : is_data_center_sm(sm) ? 227 : sm > 80 ? 99 : 64) * 1024;
}

/* A scalar 16-byte access needs PTX 8.3, from CUDA 12.3. Like CCCL, trust it only from sm_90. */
uint32_t strake_widest_word(uint32_t compiler, uint32_t sm) {
  return compiler >= 1203 && sm >= 90 ? 16 : 8;
}
