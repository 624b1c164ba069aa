/* What messages call the views in a list. */
#ifndef STRAKE_POLICY_NAMES_H
#define STRAKE_POLICY_NAMES_H

static const char *const strake_input_names[] = {"in[0]", "in[1]", "in[2]", "in[3]",
                                                 "in[4]", "in[5]", "in[6]", "in[7]"};
static const char *const strake_context_names[] = {"context[0]", "context[1]", "context[2]",
                                                   "context[3]"};
static const char *const strake_output_names[] = {"out[0]", "out[1]", "out[2]", "out[3]",
                                                  "out[4]", "out[5]", "out[6]", "out[7]"};
static const char *const strake_rest_names[] = {"rest[0]", "rest[1]", "rest[2]", "rest[3]"};
static const char *const strake_key_names[] = {"keys[0]", "keys[1]", "keys[2]", "keys[3]"};
static const char *const strake_out_key_names[] = {"out_keys[0]", "out_keys[1]", "out_keys[2]",
                                                   "out_keys[3]"};

#endif
