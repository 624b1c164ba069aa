#include "backend/host/locate.h"

#include "backend/seq/scan.h"
#include "backend/seq/seq.h"
#include "policy/error.h"

strake_status strake_seq_locate(strake_policy *policy, const strake_locate_job *job) {
  const strake_segmented_job *reduction = &job->reduction;
  const strake_scan_job *scan = &reduction->scan;
  const strake_seq_scan_kernel *steps;
  STRAKE_TRY(strake_seq_scan_steps(policy, scan, &steps));
  if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
  const size_t n = strake_host_limited(policy, scan->n, scan->limit);
  for (size_t segment = 0; segment < strake_max(reduction->segments, 1); segment++) {
    const size_t first = strake_segment_start(reduction, n, segment);
    const size_t end = strake_segment_start(reduction, n, segment + 1);
    strake_seq_accumulator best, item;
    steps->read_init(scan, &best, NULL);
    size_t at = first;
    for (size_t i = first; i < end; i++) {
      steps->read_item(scan, &item, scan->in, i);
      if (!strake_later_wins(scan, &best, &item)) continue;
      memcpy(&best, &item, strake_type_size(scan->accumulator));
      at = i;
    }
    if (scan->total.kind) steps->write_total(scan, &best, strake_view_item(scan->total, segment));
    strake_store_at(job, segment, at - first);
  }
  return STRAKE_OK;
}
