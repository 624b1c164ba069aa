/* Lets copy_if use a scan's parts: it sums counts, and stages its outputs. */
using strake_acc = uint64_t;
DEVICE strake_acc strake_combine(strake_acc earlier, strake_acc later) { return earlier + later; }
#define STRAKE_EXCLUSIVE 1
#define STRAKE_ANY_ORDER 1

constexpr bool HAS_BREAKS = false;
using Staged = strake_outputs;
#define LOADED_INPUTS STRAKE_INPUTS
