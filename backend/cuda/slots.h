/* The cuda backend's vtable slots. An algorithm's is in its plan_*.c. */
#ifndef STRAKE_CUDA_SLOTS_H
#define STRAKE_CUDA_SLOTS_H

#include <strake/backend.h>

strake_status strake_cuda_sync(strake_policy *policy);
strake_status strake_cuda_alloc(strake_policy *policy, size_t bytes, void **memory);
strake_status strake_cuda_free(strake_policy *policy, void *memory);
strake_status strake_cuda_alloc_async(strake_policy *policy, size_t bytes, void **memory);
strake_status strake_cuda_free_async(strake_policy *policy, void *memory);
strake_status strake_cuda_borrow(strake_policy *policy, size_t bytes, void **memory);
void strake_cuda_give_back(strake_policy *policy, void *memory, size_t bytes);
strake_status strake_cuda_trim(strake_policy *policy);
strake_status strake_cuda_check_host(strake_policy *policy, const char *name, strake_view view);
strake_status strake_cuda_copy(strake_policy *policy, void *to, const void *from, size_t bytes);

strake_status strake_cuda_fill(strake_policy *policy, const strake_fill_job *job);
strake_status strake_cuda_transform(strake_policy *policy, const strake_transform_job *job);
strake_status strake_cuda_segmented_transform(strake_policy *policy,
                                              const strake_segmented_transform_job *job);
strake_status strake_cuda_scan(strake_policy *policy, const strake_scan_job *job);
strake_status strake_cuda_segmented_scan(strake_policy *policy, const strake_segmented_job *job);
strake_status strake_cuda_reduce_by_key(strake_policy *policy, const strake_reduce_by_key_job *job);
strake_status strake_cuda_locate(strake_policy *policy, const strake_locate_job *job);
strake_status strake_cuda_top_k(strake_policy *policy, const strake_top_k_job *job);
strake_status strake_cuda_find(strake_policy *policy, const strake_find_job *job);
strake_status strake_cuda_merge(strake_policy *policy, const strake_merge_job *job);
strake_status strake_cuda_search(strake_policy *policy, const strake_search_job *job);
strake_status strake_cuda_copy_if(strake_policy *policy, const strake_copy_if_job *job);
strake_status strake_cuda_select(strake_policy *policy, const strake_select_job *job);
strake_status strake_cuda_segmented_sort(strake_policy *policy,
                                         const strake_segmented_sort_job *job);
strake_status strake_cuda_sort(strake_policy *policy, const strake_sort_job *job);
strake_status strake_cuda_adjacent_difference(strake_policy *policy,
                                              const strake_adjacent_difference_job *job);
strake_status strake_cuda_histogram(strake_policy *policy, const strake_histogram_job *job);
strake_status strake_cuda_gather(strake_policy *policy, const strake_gather_job *job);

#endif
