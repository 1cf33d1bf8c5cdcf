"""A generated address must never be called, so each is replaced by that of the test's own provider."""

import os

import schemathesis

print("hooks are loaded")


@schemathesis.hook
def before_call(context, case, kwargs):
    for name in {"endpoint", "url"} & set(case.body if isinstance(case.body, dict) else ()):
        if isinstance(case.body[name], str):
            case.body[name] = os.environ["OWN_PROVIDER"]
