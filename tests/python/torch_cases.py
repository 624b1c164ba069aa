"""What is particular to PyTorch's tensors, on any device."""

import warnings

import all_cases
import numpy as np
import strake
from libraries import torch


class Tensors(all_cases.AllCases):
    has_negative_strides = False

    def put(self, array):
        return torch.tensor(array, device=self.device)

    def get(self, array):
        self.assertEqual(array.device.type, self.device)
        return array.cpu().numpy()

    def test_bfloat16(self):
        x = torch.empty(100, dtype=torch.bfloat16, device=self.device)
        strake.fill(x, 0.1)
        self.assertTrue(torch.equal(x, torch.full_like(x, 0.1)))
        strake.fill(x, 1)
        self.same(strake.cumsum(x).float(), np.arange(1, 101, dtype="float32"))
        self.same(
            strake.cumsum(x.view(50, 2), 0)[:, 1].float(),
            np.arange(1, 51, dtype="float32"),
        )
        self.assertEqual(strake.cumsum(x, dtype=torch.float32).dtype, torch.float32)

    def test_as_pytorchs_own(self):
        x = self.put(
            np.random.default_rng(1).integers(0, 9, (30, 40)).astype("float32")
        )
        for dim in (0, 1):
            for name in ("cummax", "cummin"):
                found = getattr(strake, name)(x, dim, return_indices=True)
                torch.testing.assert_close(
                    tuple(found), tuple(getattr(torch, name)(x, dim))
                )
        options = {"return_inverse": True, "return_counts": True}
        found = strake.unique_consecutive(x, **options)
        torch.testing.assert_close(found, torch.unique_consecutive(x, **options))

    def test_a_tensor_with_a_gradient_is_refused(self):
        x = torch.ones(3, device=self.device)
        for _ in range(3):
            strake.cumsum(x)
        forward_ad = torch.autograd.forward_ad
        with (
            forward_ad.dual_level(),
            self.assertRaisesRegex(strake.InvalidError, "detach"),
        ):
            strake.cumsum(forward_ad.make_dual(x, x))
        with self.assertRaisesRegex(strake.InvalidError, "detach"):
            strake.cumsum(x.requires_grad_())
        for _ in range(3):
            with torch.no_grad():
                self.holds(strake.cumsum(x), 1, 2, 3)
                self.holds(strake.cumsum(torch.nn.Parameter(x)), 1, 2, 3)
            self.assertRaises(strake.InvalidError, strake.cumsum, x)

    def test_a_lazy_flag_is_honoured(self):
        z = self.put(np.array([1 + 2j, 3j]))
        for _ in range(3):
            self.holds(strake.cumsum(z), 1 + 2j, 1 + 5j)
            self.holds(strake.cumsum(z.conj()), 1 - 2j, 1 - 5j)
            self.holds(strake.cumsum(z.imag), 2, 5)
            self.holds(strake.cumsum(z.conj().imag), -2, -5)
        self.assertRaises(strake.UnsupportedError, strake.fill, z.conj().imag, 1)

    def test_a_tensor_that_is_not_plain_is_refused(self):
        x = torch.ones(3, device=self.device)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for other in (
                x.to_sparse(),
                x.to("meta"),
                torch.masked.masked_tensor(x, x < 0),
            ):
                self.assertRaises(strake.UnsupportedError, strake.cumsum, other)
            self.assertRaises(
                strake.UnsupportedError, torch.vmap(strake.cumsum), x.expand(2, 3)
            )
            self.assertRaises(
                strake.UnsupportedError, torch.jit.trace, lambda y: strake.cumsum(y), x
            )

    def test_make_fx_is_refused(self):
        from torch.fx.experimental.proxy_tensor import make_fx

        x = torch.ones(3, device=self.device)
        for pre_dispatch in (False, True):
            for _ in range(3):
                strake.cumsum(x)
            with self.assertRaisesRegex(strake.UnsupportedError, "make_fx"):
                make_fx(lambda y: strake.cumsum(y), pre_dispatch=pre_dispatch)(x)

    def test_autograd_sees_a_write(self):
        put = "void f(uint64_t i, float *to) { to[i] = 0; }"
        get = "void f(uint64_t i, const float *from) {}"

        def pointing(source):
            return lambda x: strake.for_each(
                strake.Index(3), strake.Pointer(x), source=source, fn="f"
            )

        def backward_after(change):
            saved = torch.ones(3, device=self.device)
            loss = (torch.ones_like(saved, requires_grad=True) * saved).sum()
            change(saved)
            loss.backward()

        for change in (
            lambda x: strake.fill(x, 0),
            lambda x: strake.cumsum(x, out=x),
            pointing(put),
        ):
            for _ in range(3):
                self.assertRaisesRegex(RuntimeError, "inplace", backward_after, change)
        backward_after(strake.cumsum)
        backward_after(pointing(get))
        with torch.inference_mode():
            strake.fill(torch.ones(3, device=self.device), 0)

    def test_a_call_inside_torch_compile(self):
        def program(x):
            strake.fill(x[:1], 5)
            return strake.cumsum(strake.sort(2 * x)) + strake.reduce(x)

        compiled = torch.compile(program, backend="aot_eager")
        for _ in range(3):
            self.holds(compiled(self.array(0.0, 1, 2)), 10, 14, 24)

    def test_more_calls_than_torch_compile_has_room_for(self):
        def program(x):
            for function in (
                strake.cumsum,
                strake.cumprod,
                strake.cummin,
                strake.adjacent_difference,
                strake.sort,
                strake.scan,
                strake.transform,
                strake.cummax,
                strake.unique,
                strake.argsort,
                strake.bincount,
            ):
                x = function(x) + 1
            return x

        x = self.array(1, 2, 3)
        self.same(torch.compile(program, backend="eager")(x), self.get(program(x)))


class Operators:
    """strake.torch."""

    def setUp(self):
        import strake.torch

        self.ops = strake.torch
        torch.manual_seed(1)

    def random(self, *shape, dtype="float64"):
        dtype = getattr(torch, dtype)
        return torch.randn(shape, dtype=dtype, device=self.device, requires_grad=True)

    def test_cumsum_is_pytorchs(self):
        for x in (
            self.random(4, 5, 6),
            self.random(),
            self.random(0, 2),
            self.random(9) > 0,
            (self.random(9) > 0).byte(),
        ):
            for dim in (0, -1):
                torch.testing.assert_close(
                    self.ops.cumsum(x, dim), torch.cumsum(x, dim)
                )
                expected = x.flip(dim).cumsum(dim).flip(dim)
                torch.testing.assert_close(
                    self.ops.cumsum(x, dim, reverse=True), expected
                )

    def test_the_recurrence_is_a_loops(self):
        a, b, h = self.random(1, 9, 3), self.random(2, 9, 3), self.random(3)
        found = self.ops.linear_recurrence(a, b, 1, initial=h)
        for t in range(9):
            h = a[:, t] * h + b[:, t]
            torch.testing.assert_close(found[:, t], h)

    def test_gradcheck(self):
        for dim, reverse, dtype in [
            (0, False, "float64"),
            (1, True, "float64"),
            (1, False, "complex128"),
        ]:
            a, b, h = (
                self.random(*shape, dtype=dtype) for shape in [(3, 1), (3, 4), (1,)]
            )

            def both(a, b, h, dim=dim, reverse=reverse):
                return (
                    self.ops.cumsum(b, dim, reverse=reverse),
                    self.ops.linear_recurrence(a, b, dim, reverse=reverse),
                    self.ops.linear_recurrence(a, b, dim, initial=h, reverse=reverse),
                )

            self.assertTrue(torch.autograd.gradcheck(both, (a, b, h)))
            self.assertTrue(
                torch.autograd.gradgradcheck(both, (a, b, h), fast_mode=True)
            )

    def test_opcheck(self):
        a, b, h = (
            self.random(3, 4),
            self.random(4, 3).T.detach().requires_grad_(),
            self.random(4),
        )
        for operator, arguments in [
            (torch.ops.strake.cumsum, (b, 0, True)),
            (torch.ops.strake.linear_recurrence, (a, b, h, 0, False)),
            (torch.ops.strake.linear_recurrence, (a, b, None, 1, True)),
        ]:
            results = torch.library.opcheck(operator.default, arguments)
            self.assertEqual(set(results.values()), {"SUCCESS"})

    def layer(self, a, b):
        return (
            self.ops.cumsum(self.ops.linear_recurrence(a.sigmoid(), b, 1), 0)
            .sin()
            .sum()
        )

    def check_compiled(self, lengths, **options):
        compiled = torch.compile(self.layer, fullgraph=True, **options)
        for length in lengths:
            inputs = self.random(2, length, 3), self.random(2, length, 3)
            found, expected = (
                torch.autograd.grad(f(*inputs), inputs) for f in (compiled, self.layer)
            )
            torch.testing.assert_close(found, expected)

    def test_torch_compile_takes_one_graph(self):
        self.check_compiled([5, 9], backend="aot_eager", dynamic=True)

    def test_a_tangent_is_not_lost(self):
        x, forward_ad = self.random(3).detach(), torch.autograd.forward_ad
        with self.assertRaises(strake.UnsupportedError):
            torch.func.jvp(lambda y: self.ops.cumsum(y, 0), (x,), (x,))
        with forward_ad.dual_level(), self.assertRaises(strake.UnsupportedError):
            self.ops.linear_recurrence(x, forward_ad.make_dual(x, x))

    def test_a_raw_operator_does_not_lose_a_tangent(self):
        x, ops = self.random(3).detach(), torch.ops.strake
        for function in (
            lambda y: ops.cumsum(y, 0, False),
            lambda y: ops.linear_recurrence(y, y, None, 0, False),
        ):
            with self.assertRaises(strake.UnsupportedError):
                torch.func.jvp(function, (x,), (x,))

    def test_make_fx(self):
        from torch.fx.experimental.proxy_tensor import make_fx

        x = self.random(4).detach()
        for pre_dispatch in (False, True):
            graph = make_fx(lambda y: self.ops.cumsum(y, 0), pre_dispatch=pre_dispatch)(
                x
            )
            torch.testing.assert_close(graph(10 * x), (10 * x).cumsum(0))

    def test_torch_func(self):
        def ours(x):
            return self.ops.cumsum(self.ops.linear_recurrence(x, x, initial=x[0]), 0)

        def loop(x):
            states = [x[0]]
            for item in x:
                states.append(item * states[-1] + item)
            return torch.stack(states[1:]).cumsum(0)

        x, func = self.random(3, 3).detach(), torch.func
        for transformed in (
            lambda f: func.grad(lambda y: f(y).sum())(x[0]),
            lambda f: func.jacrev(f)(x[0]),
            lambda f: func.jacrev(func.jacrev(f))(x[0]),
            lambda f: func.vmap(func.grad(lambda y: f(y).sum()))(x),
            lambda f: func.grad(lambda y: func.vmap(f)(y).sum())(x),
        ):
            torch.testing.assert_close(transformed(ours), transformed(loop))

    def test_a_recurrence_with_pythons_numbers(self):
        ones = torch.ones(3, device=self.device)
        for found, expected in [
            (self.ops.linear_recurrence(0.5, ones, initial=4), [3, 2.5, 2.25]),
            (self.ops.linear_recurrence(ones, 2.0), [2.0, 4, 6]),
            (self.ops.linear_recurrence(1j, ones), [1, 1 + 1j, 1j]),
        ]:
            torch.testing.assert_close(
                found, torch.tensor(expected, device=self.device)
            )

    def test_a_single_number_is_not_rounded_to_16_bits(self):
        ones = torch.ones(2000, dtype=torch.bfloat16, device=self.device)
        for gate in (0.999, torch.tensor(0.999, dtype=torch.float64)):
            found = self.ops.linear_recurrence(gate, ones)
            self.assertEqual((found.dtype, found[-1].item()), (ones.dtype, 864))
            self.assertTrue(torch.equal(found, strake.linear_recurrence(0.999, ones)))
        zeros = torch.zeros(2, dtype=torch.float16, device=self.device)
        found = self.ops.linear_recurrence(0.01, zeros, initial=1e5)
        self.assertEqual(found.tolist(), [1000, 10])

    def test_torch_func_inside_torch_compile(self):
        a, b = self.random(2, 5, 3).detach(), self.random(2, 5, 3).detach()
        gradient = torch.func.grad(self.layer)
        compiled = torch.compile(gradient, backend="aot_eager")
        torch.testing.assert_close(compiled(a, b), gradient(a, b))

    def test_vmap(self):
        x = self.random(3, 4, 5).detach()
        torch.testing.assert_close(
            torch.vmap(self.ops.cumsum, (1, None))(x, 0), x.cumsum(0).transpose(0, 1)
        )
        found = torch.vmap(
            lambda b, h: self.ops.linear_recurrence(x[0], b, 0, initial=h)
        )(x, x[:, 0])
        torch.testing.assert_close(
            found, self.ops.linear_recurrence(x[0], x, 1, initial=x[:, 0])
        )
