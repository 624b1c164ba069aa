/* strake-soak SPEC [CALLS]: mixed calls from 8 threads, each with a policy and on a GPU a stream of
 * its own. Fails if a result is wrong, or if memory grows. */
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#if STRAKE_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#include "batch.h"

/* A block lost in each call of one kind would pass the heap's allowance in 100,000 calls. */
enum {
  THREADS = 8,
  SETTLING_BATCHES = 250,
  HEAP_ALLOWANCE = 256 << 10,
  RESIDENT_ALLOWANCE = 16 << 20
};

typedef struct worker {
  pthread_t thread;
  strake_policy *policy;
  arrays data;
  uint64_t random;
} worker;

typedef struct usage {
  long long heap, resident, device;
  double seconds;
} usage;

static pthread_barrier_t pause_to_measure;
static size_t batches;

static void demand(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "cannot %s\n", what);
  _Exit(1);
}

#if STRAKE_HAVE_CUDA
static void *create_stream(void) {
  cudaStream_t stream;
  demand(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess,
         "create a stream");
  return stream;
}

static long long device_bytes(void) {
  size_t unused, total;
  demand(cudaMemGetInfo(&unused, &total) == cudaSuccess, "measure the device's memory");
  return (long long)(total - unused);
}
#else
static void *create_stream(void) { return NULL; }
static long long device_bytes(void) { return 0; }
#endif

static usage measure(bool on_gpu) {
  pthread_barrier_wait(&pause_to_measure);
  usage now = {.device = on_gpu ? device_bytes() : 0};
  char pages[128];
  FILE *file = fopen("/proc/self/statm", "re");
  demand(file && fgets(pages, sizeof pages, file) && fclose(file) == 0, "read /proc/self/statm");
  now.resident = strtoll(strchr(pages, ' '), NULL, 10) * sysconf(_SC_PAGESIZE);
  const struct mallinfo2 heap = mallinfo2();
  now.heap = (long long)heap.uordblks + (long long)heap.hblkhd;
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  now.seconds = (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
  pthread_barrier_wait(&pause_to_measure);
  return now;
}

static void *work(void *argument) {
  worker *self = argument;
  const size_t phases[] = {SETTLING_BATCHES, batches};
  for (size_t phase = 0; phase < 2; phase++) {
    for (size_t i = 0; i < phases[phase]; i++)
      run_batch(self->policy, &self->data, &self->random, true);
    pthread_barrier_wait(&pause_to_measure);
    pthread_barrier_wait(&pause_to_measure);
  }
  return NULL;
}

static uint32_t *upload(strake_policy *policy, const uint32_t *items, size_t count) {
  void *memory;
  require(strake_alloc(policy, count * sizeof *items, &memory));
  require(strake_copy(policy, memory, items, count * sizeof *items));
  return memory;
}

static void prepare(worker *self, const strake_policy *parent, void *stream) {
  require(strake_policy_on(parent, stream, &self->policy));
  arrays *data = &self->data;
  data->host_in = calloc(2 * INPUT_ITEMS + OUTPUT_ITEMS, sizeof *data->host_in);
  demand(data->host_in, "allocate");
  data->host_keys = data->host_in + INPUT_ITEMS;
  data->host_out = memset(data->host_keys + INPUT_ITEMS, 1, OUTPUT_ITEMS * sizeof *data->host_out);
  for (uint32_t i = 0, key = 0; i < INPUT_ITEMS; i++) {
    data->host_in[i] = next_random(&self->random);
    data->host_keys[i] = key += data->host_in[i] % 100 == 0 ? 123457 : 0;
  }
  data->in = upload(self->policy, data->host_in, INPUT_ITEMS);
  data->keys = upload(self->policy, data->host_keys, INPUT_ITEMS);
  data->out = upload(self->policy, data->host_out, OUTPUT_ITEMS);

  /* The same calls as will be made, so that no kernel or scratch is new by then. */
  strake_policy *warm_up;
  require(strake_policy_warm_up(self->policy, &warm_up));
  uint64_t random = self->random;
  for (size_t i = 0; i < SETTLING_BATCHES + batches; i++) run_batch(warm_up, data, &random, false);
  strake_policy_close(warm_up);
}

static void finish(const worker *self) {
  pthread_join(self->thread, NULL);
  require(strake_free(self->policy, self->data.in));
  require(strake_free(self->policy, self->data.keys));
  require(strake_free(self->policy, self->data.out));
  strake_policy_close(self->policy);
  free(self->data.host_in);
}

int main(int argc, char **argv) {
  batches = (argc > 2 ? strtoul(argv[2], NULL, 10) : 100000) / THREADS / BATCH_CALLS;
  demand(argc > 1 && batches,
         "run: the arguments are a policy spec and, optionally, a number of calls");
  strake_policy *parent;
  const strake_status status = strake_policy_open(argv[1], &parent);
  const char *requires_gpu = getenv("STRAKE_REQUIRE_GPU");
  if (status == STRAKE_ERROR_UNAVAILABLE && !(requires_gpu && strcmp(requires_gpu, "1") == 0)) {
    puts(strake_last_error());
    return SKIPPED_STATUS;
  }
  require(status);
  const bool on_gpu = strcmp(strake_policy_backend(parent), "cuda") == 0;

  worker workers[THREADS];
  pthread_barrier_init(&pause_to_measure, NULL, THREADS + 1);
  for (size_t i = 0; i < THREADS; i++) {
    workers[i].random = i;
    prepare(&workers[i], parent, on_gpu ? create_stream() : NULL);
  }
  for (size_t i = 0; i < THREADS; i++)
    demand(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0, "start a thread");
  const usage before = measure(on_gpu), after = measure(on_gpu);
  for (size_t i = 0; i < THREADS; i++) finish(&workers[i]);
  strake_policy_close(parent);

  const usage growth = {after.heap - before.heap, after.resident - before.resident,
                        after.device - before.device, after.seconds - before.seconds};
  printf("%s: %zu calls from %d threads in %.1f s, every result right\n", argv[1],
         batches * THREADS * BATCH_CALLS, THREADS, growth.seconds);
  printf("growth in bytes: heap %lld, resident %lld, device %lld\n", growth.heap, growth.resident,
         growth.device);
  return growth.heap > HEAP_ALLOWANCE || growth.resident > RESIDENT_ALLOWANCE || growth.device > 0;
}
