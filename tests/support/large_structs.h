// The ways in which C uses a struct of the largest size. Each source's `int f(int one)` is called
// with 1.
#ifndef STRAKE_TESTS_SUPPORT_LARGE_STRUCTS_H
#define STRAKE_TESTS_SUPPORT_LARGE_STRUCTS_H

#include <string>

namespace strake_test {

struct LargeStructCase {
  const char *name, *text;
  int result;

  // `digits` shows the first two bytes and the last, and makes the compiler keep them all.
  std::string source() const {
    return std::string(R"(
        typedef struct page { uint8_t bytes[4096]; } page;
        static int digits(page p, int one) {
          return p.bytes[one - 1] + 10 * p.bytes[one] + 100 * p.bytes[4094 + one];
        }
        static page made(int a, int b, int last) { page p = {{a, b}}; p.bytes[4095] = last; return p; }
    )") + text;
  }
};

inline constexpr LargeStructCase kLargeStructCases[] = {
    {"assigned through pointers into a table", R"(
        static const page table[] = {{{1}}, {{2, 3}}}, *const last = &table[1], spare = {4};
        static void put(page *to, page from) { *to = from; }
        int f(int one) {
          page two[2], *p = two;
          put(&two[one], *last);
          *p = one ? spare : table[one];
          return digits(two[one], one) + 1000 * digits(p[one - 1], one) + 10000 * (sizeof table / 4096);
        })",
     24032},
    {"many initialisers", R"(
        int f(int one) {
          const page a = {{one}}, b = {2, one}, c = {0}, d = {.bytes = {3, 4}}, e = {"\5"}, g = b;
          return digits(a, one) + digits(one ? b : c, one) + digits(d, one) + digits(e, one) +
                 digits(g, one) + digits(c, one);
        })",
     73},
    {"literals", R"(
        int f(int one) {
          page (zeros) = {0}, a = one ? (page){{one, 2}} : zeros;
          for (page b = {{3}}; b.bytes[0] > 2; b.bytes[0]--) a.bytes[4095] += b.bytes[0];
          return digits(a, one) + digits((struct page){4}, one) + (page){{0, 5}}.bytes[one];
        })",
     330},
    {"members, with and without their braces", R"(
        typedef struct { int n; page page; struct page more[2]; const struct page *other; } book;
        int f(int one) {
          page p = made(1, 2, 3);
          book a = {one, p, {{{4}}, p}, &p}, b = {2, 5, 6}, c = {.more = {p, (page){{7}}}}, d = a;
          return digits(d.page, one) + digits(d.more[0], one) + digits(*d.other, one) +
                 digits(b.page, one) + digits(c.more[1], one) + digits(c.page, one) + 1000 * b.n;
        })",
     2718},
    {"arrays", R"(
        typedef page pair[2];
        int f(int one) {
          page p = made(1, 0, 1);
          const page a[] = {p, {{2}}, p}, b[][2] = {{{{3}}}, {p}};
          pair c = {4, 5};
          return digits(a[one], one) + digits(a[one + 1], one) + digits(b[one][0], one) +
                 digits(b[0][one], one) + digits(c[0], one) + 1000 * ((sizeof a + sizeof b) / 4096);
        })",
     7258},
    {"unions", R"(
        typedef union { struct { int m[2][2], v[2]; } s; page p; int all[1024]; } either;
        union other { page p; int n; };
        static either bumped(either u) { u.all[1023]++; return u; }
        int f(int one) {
          either u = {{{{1, 2}, {3, 4}}}}, v = {.p = made(5, 6, 0)};
          union other w = {{{7}}}, x = w;
          u = one ? bumped(u) : v;
          return u.s.m[one][0] + 10 * u.all[1023] + digits(bumped(v).p, one) + digits(x.p, one);
        })",
     85},
    {"packed", R"(
        typedef struct { uint32_t words[1000]; } body;
        typedef union __attribute__((packed)) { body b; uint8_t bytes[4001]; } tail;
        typedef struct { uint8_t head; body b; } __attribute__((packed)) record;
        #pragma pack(push, 1)
        struct by_pragma { uint8_t head; body b; };
        #pragma pack(pop)
        static body bumped(body b) { b.words[999] += 2; return b; }
        int f(int one) {
          record r = {1, {{one, 3}}};
          r.b = bumped(r.b);
          tail t = {r.b}, u = t;
          struct by_pragma s = {2, u.b};
          s.b = bumped(s.b);
          return s.b.words[one] + 10 * s.b.words[998 + one] + 100 * (sizeof r + sizeof t + sizeof s);
        })",
     1200343},
    {"arrays that packing misaligns", R"(
        typedef struct { uint32_t two[2]; } pair;
        typedef struct { uint8_t head; pair p; } __attribute__((packed)) small;
        typedef struct { uint8_t head; uint16_t halves[2000]; double reals[2][2]; } __attribute__((packed)) flat;
        typedef struct { uint8_t head; pair pairs[2]; uint32_t rest[130]; } __attribute__((packed)) deep;
        typedef struct { small s; uint32_t rest[130]; } holder;
        int f(int one) {
          flat a = {1, {one, 2}, {{3}, {4, one}}}, b = {5, 6};
          deep c = {1, {{{one, 7}}, {{8}}}, {9}};
          holder d = {{1, {{one, 2}}}, {3}};
          return a.halves[one] + 10 * (int)a.reals[one][0] + 100 * b.halves[one - 1] +
                 1000 * c.pairs[one - 1].two[one] + 10000 * d.s.p.two[one];
        })",
     27642},
    {"declared inside a function or a struct", R"(
        struct outer { struct inner { uint8_t bytes[4000]; } in; struct { page p; } unnamed[1]; int n : 5; };
        int f(int one) {
          struct local { uint8_t bytes[4096]; } a = {{one, 2}}, b = a;
          static const struct { uint8_t bytes[4096]; } fixed[] = {{{3}}, {{4}}};
          struct outer o = {{{5}}, {{{{6}}}}, 7}, copy = {o.in, {o.unnamed[0]}, o.n};
          a = b;
          return a.bytes[one] + 10 * fixed[one].bytes[0] + 100 * copy.in.bytes[one - 1] +
                 1000 * digits(copy.unnamed[0].p, one) + 10000 * copy.n;
        })",
     76542},
    {"anonymous members", R"(
        typedef struct { int kind; union { page p; struct { int n; page q; }; }; } tagged;
        int f(int one) {
          tagged a = {one, {{{2}}}}, b = {.kind = 2}, c = a;
          b.q = made(3, 4, 5);
          a = b;
          return digits(c.p, one) + digits(a.q, one) + 1000 * a.kind;
        })",
     2545},
    {"linked", R"(
        typedef struct node node;
        typedef node alias;
        struct node { page p; struct node *next; const node *first; };
        #ifdef __cplusplus
        extern "C" {
        #endif
        extern const node start, rest[];
        static int early(int one) { return digits(rest[one].p, one); }
        const alias end = {{{1}}, 0, &rest[1]}, start = {{{2}}, 0, &end};
        const node rest[] = {{{{4}}}, {{{5}}}};
        const node *exported = &end, *second = rest + 1;
        const uint8_t *inner = rest[1].p.bytes + 1;
        #ifdef __cplusplus
        }
        #endif
        extern const node rest[], end;
        int f(int one) {
          extern const node start, end;
          alias a = {{{3}}, &a, &start}, b = {made(4, 0, 0), &a};
          node *at = b.next, copy = *at->next;
          return digits(copy.p, one) + 10 * digits(copy.first->p, one) + 100 * digits(start.first->p, one) + (exported->first != second) + (inner[-one] - 5) +
                 1000 * early(one) + 10000 * (sizeof rest / sizeof *rest);
        })",
     25123},
    {"jumps", R"(
        int f(int one) {
          int sum = 0;
          if (!one) goto done;
          switch (one) {
            case 0: sum++; page skipped = {{1}}; sum += digits(skipped, one); break;
            case 1: sum += 2; page p = made(3, 4, 0); sum += digits(p, one);
          }
          page last;
          last = made(0, 0, 5);
          sum += digits(last, one);
        done:
          return sum;
        })",
     545},
    {"memcpy, memset and cleared arrays", R"(
        int f(int one) {
          page a = made(1, 2, 3), b, c;
          uint8_t d[4096] = {0}, e[4096] = {4}, g[4096] = {0};
          int h[16384] = {one};
          memcpy(&b, &a, sizeof b);
          memset(&c, one, sizeof c);
          d[one]++, e[one]++, g[one]++, h[one]++;
          return digits(b, one) + digits(c, one) + d[one * one] + e[one / 2] + g[one + 1] + h[one / 2];
        })",
     438},
    {"function pointers", R"(
        typedef page (*step)(page);
        static page up(page p) { p.bytes[0]++; return p; }
        static page down(page p) { p.bytes[1]--; return p; }
        static const step steps[] = {up, down};
        int f(int one) { return digits(steps[one](steps[one - 1](made(1, 5, 2))), one); })",
     242},
    {"a struct that is large only by its member", R"(
        typedef struct { uint8_t bytes[300]; } text;
        typedef struct { text t; int n; } line;
        typedef struct { line l; } holder;
        int f(int one) {
          holder h = {{{{one, 2}}, 3}}, copy = h;
          page p = made(copy.l.t.bytes[one], copy.l.n, 0), q = p;
          return digits(q, one);
        })",
     32},
    {"const members", R"(
        typedef struct { const uint8_t bytes[4096]; const page p; const char *const name; } fixed;
        static int first(fixed x, int one) { return x.bytes[one] + digits(x.p, one) + x.name[one]; }
        int f(int one) { fixed a = {{1, 2}, {{3, 4}}, "\0\5"}, b = a; return first(b, one); })",
     50},
    {"members of every kind", R"(
        typedef uint64_t wide __attribute__((aligned(16)));
        typedef const int id;
        typedef struct { id id; const char c; } key;
        static const struct { int n; } counts[] = {{1}};
        enum { WIDTH = 5 };
        struct op {
          wide a; uint64_t b; page first, *to, second;
          key k; unsigned bits : WIDTH; enum { OFF } mode; int (*op)(page, int);
        };
        static const struct op fixed = {1, 2};
        static id *const first_id = &fixed.k.id;
        int f(int one) {
          struct op x = {3, 4, {{5}}, &x.second, {{6}}, {7}, 8}, y = {0, 0, {{0}}, 0, {{0}}, {0}, 0, x.mode, digits};
          return (&fixed)[one - 1].b + 10 * x.b + 100 * y.op(*x.to, one) + 1000 * x.k.id + *first_id + 10000 * x.bits;
        })",
     87642},
    {"literals in static initialisers", R"(
        #define INIT(n) (page){{n, 2}}
        static const page first = INIT(1), all[] = {INIT(3), INIT(4)};
        int f(int one) {
          static const page own = {{5}}, *const pages[] = {&own, all + 1}, *const at = &first;
          page p = one ? *at : *pages[one - 1];
          return digits(p, one) + 100 * digits(*pages[one], one);
        })",
     2421},
    {"casts and hidden names in static initialisers", R"(
        static const page t = {{1, 2, 3}}, all[] = {{{4}}, {{5}}};
        static const void *const any = &t, *const item = (const char *)&all[1].bytes[9];
        static const uint8_t *const first = (const uint8_t *)&t + 2, *const second = (const uint8_t *)(1 + all);
        static int hides(int t) { static const int k[] = {sizeof t, 3}; return k[t - 1]; }
        static int own(int one) { static const page all = {{6}}; return all.bytes[one - 1]; }
        int f(int one) {
          static const page *const last = &all[1];
          enum { t = 7 };
          static const int k[] = {t, t + 1};
          return first[-one] + 10 * second[one - 1] + 100 * hides(one) + 1000 * own(one) + 10000 * k[one] +
                 digits(*(const page *)any, one) + digits(*last, one) + (item != last->bytes + 9);
        })",
     86478},
    {"strings, and arrays that are mostly zeros", R"(
        typedef uint8_t const byte;
        int f(int one) {
          byte h[4096] = {one}, (i)[2] = {0};
          byte *first = h;
          char a[16384] = "ab", b[2048] = "c" "d";
          const char *names[2];
          const uint8_t few[2] = {1, 2}, c[4000] = {few[one - 1], 2};
          uint8_t d[2048] = {0}, e[2000] = {0}, g[1000] = {0};
          page p;
          names[one] = "e";
          a[one + 1]++, b[one + 1]++, d[one]++, e[one]++, g[one]++;
          switch (one) {
            case 0: memset(&p, 0, sizeof p); break;
            case 1: memset(&p, 1, sizeof p); memset(p.bytes + one, 2, 4094); break;
            default: memset(&p, 2, sizeof p);
          }
          return (b[one] - a[one]) + c[one] + d[one * one] + e[one / 2] + g[one * one] + (names[one][0] - 'e') + first[one] + i[one] +
                 10 * digits(p, one);
        })",
     1216},
    {"a literal whose type hides a tag", R"(
        struct value { int value; };
        int f(int one) { typedef struct { float value; } value; return (value){one * 1.5f}.value * 2; })",
     3},
    {"a member named as its struct", R"(
        struct value { uint8_t value[4096]; };
        static struct value same(struct value v) { return v; }
        int f(int one) { struct value v = {{1, 2}}; return same(one ? v : (struct value){{3}}).value[one]; })",
     2},
};

}  // namespace strake_test

#endif
