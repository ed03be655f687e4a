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
]
