/* A slot passes one node between blocks. It is a series of atomic words of WORD bytes, and each
 * ends in a tag that names the launch, so that a value of any size needs no fence.
 *
 * A slot has 128-byte lines to itself, since neighbours would contend. Each width of word keeps to
 * its own half of a line, or one's payload could pass for the other's tag in a later launch. */
constexpr unsigned WORD_PAYLOAD = WORD / 4 - 1; /* 4-byte units */
constexpr unsigned SLOT_WORDS = (sizeof(strake_acc) + 4 * WORD_PAYLOAD - 1) / (4 * WORD_PAYLOAD);
constexpr unsigned LINE_WORDS = 64 / WORD;
constexpr unsigned SLOT_BYTES = (SLOT_WORDS + LINE_WORDS - 1) / LINE_WORDS * 128;

union SlotPayload {
  uint32_t unit[SLOT_WORDS * WORD_PAYLOAD];
  Acc value;
};

union Word {
  uint64_t half[2];
  uint32_t unit[4];
};

DEVICE char *word_address(char *slot, unsigned i) {
  return slot + i / LINE_WORDS * 128 + (WORD == 16 ? 64 : 0) + i % LINE_WORDS * WORD;
}

/* A vector access would not do for 16 bytes: its parts may land separately. */
DEVICE void store_word(char *address, const Word &word) {
  if constexpr (WORD == 16)
    asm volatile(
        "{ .reg .b128 word; mov.b128 word, {%1, %2}; st.relaxed.gpu.global.b128 [%0], word; }" ::
            "l"(address),
        "l"(word.half[0]), "l"(word.half[1])
        : "memory");
  else
    asm volatile("st.relaxed.gpu.global.b64 [%0], %1;" ::"l"(address), "l"(word.half[0])
                 : "memory");
}

DEVICE Word load_word(const char *address) {
  Word word;
  if constexpr (WORD == 16)
    asm volatile(
        "{ .reg .b128 word; ld.relaxed.gpu.global.b128 word, [%2]; mov.b128 {%0, %1}, word; }"
        : "=l"(word.half[0]), "=l"(word.half[1])
        : "l"(address)
        : "memory");
  else
    asm volatile("ld.relaxed.gpu.global.b64 %0, [%1];"
                 : "=l"(word.half[0])
                 : "l"(address)
                 : "memory");
  return word;
}

DEVICE void publish(char *slot, const Node &node, uint32_t epoch) {
  SlotPayload payload = {};
  payload.value = node.value;
#pragma unroll UNROLL_UNLESS_LARGE
  for (unsigned i = 0; i < SLOT_WORDS; i++) {
    Word word;
#pragma unroll
    for (unsigned j = 0; j < WORD_PAYLOAD; j++) word.unit[j] = payload.unit[i * WORD_PAYLOAD + j];
    word.unit[WORD_PAYLOAD] = epoch << 1 | (HAS_BREAKS && node.has_break);
    store_word(word_address(slot, i), word);
  }
}

/* Whether this launch has published the slot. If not, `node` is junk. */
DEVICE bool try_read(char *slot, Node &node, uint32_t epoch) {
  SlotPayload payload;
  bool is_ready = true;
#pragma unroll UNROLL_UNLESS_LARGE
  for (unsigned i = 0; i < SLOT_WORDS; i++) {
    const Word word = load_word(word_address(slot, i));
#pragma unroll
    for (unsigned j = 0; j < WORD_PAYLOAD; j++) payload.unit[i * WORD_PAYLOAD + j] = word.unit[j];
    is_ready &= word.unit[WORD_PAYLOAD] >> 1 == epoch;
    node.has_break = HAS_BREAKS && (word.unit[WORD_PAYLOAD] & 1);
  }
  node.value = payload.value;
  return is_ready;
}
