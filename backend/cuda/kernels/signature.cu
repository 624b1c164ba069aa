/* Follows every kernel. A launch whose parameters are not the kernel's fails to compile. */
template <class... Parameters>
constexpr uint32_t strake_signature_of(void (*)(Parameters...)) {
  uint32_t signature = 1;
  ((signature = STRAKE_SIGN(signature, sizeof(Parameters))), ...);
  return signature;
}
static_assert(strake_signature_of((decltype(&strake_kernel))nullptr) == STRAKE_SIGNATURE,
              "the plan's parameters are not the kernel's");
}  // namespace strake_c
