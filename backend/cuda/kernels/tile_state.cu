/* Passes one node between blocks. It is stored as a series of atomic words of WORD bytes, and each
 * ends in a tag that names the launch, so that a value of any size needs no fence.
 *
 * A node has 128-byte lines to itself, since neighbours would contend. Each width of word keeps to
 * its own half of a line, or one's payload could pass for the other's tag in a later launch.
 *   NODE_BYTES  the memory that the plan gives a node */
constexpr unsigned WORD_PAYLOAD = WORD / 4 - 1; /* 4-byte units */
constexpr unsigned LINE_WORDS = 64 / WORD;

template <class Op>
union Payload {
  static constexpr unsigned WORDS = (Op::BYTES + 4 * WORD_PAYLOAD - 1) / (4 * WORD_PAYLOAD);
  static_assert((WORDS + LINE_WORDS - 1) / LINE_WORDS * 128 <= NODE_BYTES);
  uint32_t unit[WORDS * WORD_PAYLOAD];
  typename Op::Value value;
};

union Word {
  uint64_t half[2];
  uint32_t unit[4];
};

DEVICE char *word_address(char *node, unsigned i) {
  return node + i / LINE_WORDS * 128 + (WORD == 16 ? 64 : 0) + i % LINE_WORDS * WORD;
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

template <class Op>
DEVICE void publish(char *to, const NodeOf<Op> &node, uint32_t epoch) {
  Payload<Op> payload = {};
  payload.value = node.value;
#pragma unroll(Op::UNROLLED)
  for (unsigned i = 0; i < payload.WORDS; i++) {
    Word word;
#pragma unroll
    for (unsigned j = 0; j < WORD_PAYLOAD; j++) word.unit[j] = payload.unit[i * WORD_PAYLOAD + j];
    word.unit[WORD_PAYLOAD] = epoch << 1 | (Op::HAS_BREAKS && node.has_break);
    store_word(word_address(to, i), word);
  }
}

/* Whether this launch has published the node. If not, `node` is junk. */
template <class Op>
DEVICE bool try_read(char *from, NodeOf<Op> &node, uint32_t epoch) {
  Payload<Op> payload;
  bool is_ready = true;
#pragma unroll(Op::UNROLLED)
  for (unsigned i = 0; i < payload.WORDS; i++) {
    const Word word = load_word(word_address(from, i));
#pragma unroll
    for (unsigned j = 0; j < WORD_PAYLOAD; j++) payload.unit[i * WORD_PAYLOAD + j] = word.unit[j];
    is_ready &= word.unit[WORD_PAYLOAD] >> 1 == epoch;
    node.has_break = Op::HAS_BREAKS && (word.unit[WORD_PAYLOAD] & 1);
  }
  node.value = payload.value;
  return is_ready;
}
