/* Turns a warp's loaded inputs into accumulators, and stores their prefixes. */

DEVICE void map_items(const WarpStage &stage) {
  if constexpr (array_bytes(0) && !PADDED_PITCH && !STRAKE_HAS_MAP &&
                IS_SAME<strake_in0, strake_acc>) {
    const unsigned shift = address_of(stage.views.in0, stage.first) % 16;
    if (shift) remove_shift<STAGED_BYTES, alignof(strake_acc)>(stage.memory, shift);
  } else {
    stage.visit_inputs([&](unsigned place, bool has_item, const strake_inputs &inputs) {
      if (has_item) stage.items()[place] = strake_map(inputs);
    });
  }
  __syncwarp();
}

/* Starts `skew` places early, so that the warp's stores begin on a line's boundary. */
DEVICE void finish_items(const WarpStage &stage, unsigned skew) {
  constexpr unsigned BATCH =
      sizeof(strake_inputs) + sizeof(strake_acc) > 48 ? 1 : least(WARP_ITEMS / 32, 8u);
#pragma unroll 1
  for (int start = -(int)skew; start < (int)stage.places(); start += 32 * BATCH) {
    strake_inputs inputs[BATCH];
    strake_acc prefixes[BATCH];
#pragma unroll
    for (unsigned j = 0; j < BATCH; j++) {
      const unsigned place = start + 32 * j + lane_id();
      if (!stage.has_item(place)) continue;
      if constexpr (STRAKE_HAS_FINISH)
        inputs[j] = stage.views.read(stage.first + stage.index_of(place));
      prefixes[j] = stage.items()[place];
    }
#pragma unroll
    for (unsigned j = 0; j < BATCH; j++) {
      const unsigned place = start + 32 * j + lane_id();
      if (stage.has_item(place))
        stage.views.write(stage.first + stage.index_of(place),
                          strake_finish(prefixes[j], inputs[j]));
    }
  }
}

DEVICE void store_items(const WarpStage &stage) {
#if STRAKE_HAS_OUT
  const auto &out = stage.views.out0;
  if constexpr (!STRAKE_HAS_FINISH && !PADDED_PITCH &&
                IS_SAME<decltype(out), const ARRAY_View<strake_acc> &>)
    if (FORM != BY_OFFSET || !stage.skipped)
      return store_staged<STAGED_BYTES, alignof(strake_acc)>(
          (char *)&out[stage.first], stage.memory, stage.count * sizeof(strake_acc));
  finish_items(stage, PADDED_PITCH ? 0 : address_of(out, stage.first) / sizeof(strake_out0) % 32);
#elif STRAKE_HAS_FINISH
  finish_items(stage, 0);
#endif
}
