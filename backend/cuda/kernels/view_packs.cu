/* One pack of each of a transform's inputs or outputs. */
#define INPUT_PACK(k, KIND) PackOf<strake_in##k> in##k;
#define OUTPUT_PACK(k, KIND) PackOf<strake_out##k> out##k;
#define LOAD_PACK(k, KIND) packs.in##k = load_pack<strake_in##k>(views.in##k, first);
#define TAKE_ITEM(k, KIND) items.STRAKE_ITEM(k) = packs.in##k.item[j];

struct InputPacks {
  STRAKE_INPUTS(INPUT_PACK)
};

struct OutputPacks {
  STRAKE_OUTPUTS(OUTPUT_PACK)
};

DEVICE InputPacks load_packs(const Views &views, size_t first) {
  InputPacks packs;
  STRAKE_INPUTS(LOAD_PACK)
  return packs;
}
