"""What stands between an outbound call and the network."""

from speclint import (
    Call,
    OutboundCall,
)
from speclint_rules.request._shared.example import Example
from speclint_rules.request._shared.http_stubs import http_stubs, may_answer

_OPENS = frozenset(
    {"allow_net_connect!", "enable_net_connect!", "disable!", "turn_off!", "turned_off"}
)
_CLOSES = frozenset({"disable_net_connect!", "disallow_net_connect!", "enable!", "turn_on!"})


def network_opening(example: Example) -> Call | None:
    """Returns the call that leaves real connections open when the request is made."""
    if _OPENS.isdisjoint(example.called):
        return None
    switches = [
        call
        for call in example.test.calls
        if (call.name in _OPENS or call.name in _CLOSES)
        and call.order < example.request.order
        and call.root.name in ("WebMock", "VCR")
        and not call.frame.root.everywhere
    ]
    return switches[-1] if switches and switches[-1].name in _OPENS else None


def is_covered(example: Example, call: OutboundCall) -> bool:
    test = example.test
    if test.metadata.get("vcr", "false") != "false":
        return True
    if any(call.name in ("use_cassette", "insert_cassette") for call in test.calls):
        return True
    if any(may_answer(example, stub, call.host) for stub in http_stubs(example)):
        return True
    owners = {
        name.rpartition("::")[2]
        for name in (call.client, *(client for client, _ in call.through[1:]))
    }
    owners.discard(call.through[0][0].rpartition("::")[2])
    methods = {name for _, name in call.through}
    for double in test.doubles:
        target = double.target.root.name if double.target else ""
        on_the_way = target.rpartition("::")[2] in owners or target.startswith(call.client)
        if not double.calls_original and (on_the_way or double.method in methods):
            return True
    return False
