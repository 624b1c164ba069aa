/* SELECT customer, SUM(cents) FROM sales GROUP BY customer ORDER BY 2 DESC, 1 LIMIT 10. The number
 * of groups stays in the policy's memory. */
#include "example.h"

enum { SALES = 300000, CUSTOMERS = 50000, BEST = 10 };

typedef struct group {
  uint64_t cents;
  uint32_t customer;
} group;

static uint32_t customers[SALES], cents[SALES];
static uint64_t spent[CUSTOMERS];

static void check_best(const group *best) {
  for (size_t place = 0; place < BEST; place++) {
    uint32_t most = 0;
    for (uint32_t customer = 1; customer < CUSTOMERS; customer++)
      if (spent[customer] > spent[most]) most = customer;
    require(best[place].customer == most && best[place].cents == spent[most], "wrong group");
    spent[most] = 0;
  }
}

int main(void) {
  for (size_t i = 0; i < SALES; i++) {
    customers[i] = (uint32_t)(random_fraction() * CUSTOMERS);
    cents[i] = 500 * (1 + (uint32_t)(random_fraction() * 4));
    spent[customers[i]] += cents[i];
  }
  strake_policy *policy = open_policy();
  const strake_view keys = strake_array(STRAKE_U32, upload(policy, customers, sizeof customers));
  const strake_view amounts = strake_array(STRAKE_U32, upload(policy, cents, sizeof cents));
  const strake_view totals = strake_array(STRAKE_U64, allocate(policy, SALES * sizeof(uint64_t)));
  const strake_view groups = strake_array(STRAKE_U32, allocate(policy, sizeof(uint32_t)));
  group best[BEST], *its_best = allocate(policy, sizeof best);

  check(strake_sort(policy, &(strake_sort_args){.n = SALES, .keys = keys, .values = amounts}));
  check(strake_reduce_by_key(policy, &(strake_reduce_by_key_args){.n = SALES,
                                                                  .keys = {keys},
                                                                  .in = {amounts},
                                                                  .out_keys = {keys},
                                                                  .out = totals,
                                                                  .count = groups}));
  /* The groups are in order of customer, and a tie goes to the earlier. */
  check(strake_top_k(policy, &(strake_top_k_args){.n = SALES,
                                                  .limit = groups,
                                                  .k = BEST,
                                                  .keys = totals,
                                                  .values = keys,
                                                  .top_keys = STRAKE_FIELD(its_best, cents),
                                                  .top_values = STRAKE_FIELD(its_best, customer)}));
  take_back(policy, best, its_best, sizeof best);
  check(strake_free(policy, keys.data));
  check(strake_free(policy, amounts.data));
  check(strake_free(policy, totals.data));
  check(strake_free(policy, groups.data));

  check_best(best);
  printf("%s: customer %u spent the most, %llu cents\n", strake_policy_backend(policy),
         best[0].customer, (unsigned long long)best[0].cents);
  strake_policy_close(policy);
  return 0;
}
