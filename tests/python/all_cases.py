"""Every test that runs on each library's arrays."""

import cases
import layout_cases
import named_cases
import typing_cases


class AllCases(cases.Cases, layout_cases.Cases, named_cases.Cases, typing_cases.Cases):
    pass
