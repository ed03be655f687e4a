"""The names of the Rails model that `speclint` exports."""

from speclint.model.rails import (
    UNKNOWN_PART,
    Action,
    Association,
    Default,
    Factory,
    Model,
    OutboundCall,
    OwnClass,
    RailsApp,
    Route,
)
from speclint.model.requests import (
    is_request_spec,
    main_request,
    named_route,
    requests_under_test,
    route_helper,
    route_of,
    sign_in_around,
    signs_in,
    signs_out,
    text_of,
)

__all__ = [
    "UNKNOWN_PART",
    "Action",
    "Association",
    "Default",
    "Factory",
    "Model",
    "OutboundCall",
    "OwnClass",
    "RailsApp",
    "Route",
    "is_request_spec",
    "main_request",
    "named_route",
    "requests_under_test",
    "route_helper",
    "route_of",
    "sign_in_around",
    "signs_in",
    "signs_out",
    "text_of",
]
