"""The rule API. Rules import these names from `speclint`; none is ever removed or renamed."""

from importlib import import_module
from typing import TYPE_CHECKING

from speclint.analysis.constants import Parameters, is_filled, same, settled, truth
from speclint.analysis.control_flow import Gap, gaps, is_unconditional, supply_of
from speclint.analysis.requests import (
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
from speclint.analysis.roles import has_role, operand_of
from speclint.model.context import Context, DeadReason, Frame, Guard
from speclint.model.document import Document, Suppression
from speclint.model.production import Member, ProductionCode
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
from speclint.model.roles import Role
from speclint.model.rule import Criteria, Kind, Option, Rule, Sample
from speclint.model.source import Comment, Location, Source, Span
from speclint.model.steps import (
    AnyStep,
    Assertion,
    Binding,
    DeadCheck,
    Double,
    Exit,
    MatcherKind,
    Request,
)
from speclint.model.suite_setup import SuiteSetup
from speclint.model.tests import Base, Decorator, Group, Test, TestFile
from speclint.model.values import Call, Origin, Value
from speclint.model.verdicts import (
    Edit,
    Fail,
    Fix,
    NotApplicable,
    Pass,
    Related,
    Rewrite,
    Severity,
    Unsure,
    Verdict,
    Verdicts,
)

# A run on tests needs none of these, so they load when they are first asked for.
if TYPE_CHECKING:
    from speclint.model.evals import (
        MINIMUM_EVAL_CASES,
        CodedCheck,
        EvalCase,
        EvalFault,
        EvalFile,
        EvalInput,
    )
    from speclint.model.front_matter import Field, FrontMatter
    from speclint.model.pages import Block, Fence, Heading, Page, Section, Sentence
    from speclint.model.references import BundledPage, Link, Mention
    from speclint.model.skills import DanglingSkill, Sibling, Skill
    from speclint.model.suite import FileSummary, SuiteFault, SuiteRule, TestSummary
else:

    def __getattr__(name: str) -> object:
        for part in ("suite", "skills", "evals", "front_matter", "pages", "references"):
            if name in __all__ and name in vars(module := import_module(f"speclint.model.{part}")):
                return getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "MINIMUM_EVAL_CASES",
    "UNKNOWN_PART",
    "Action",
    "AnyStep",
    "Assertion",
    "Association",
    "Base",
    "Binding",
    "Block",
    "BundledPage",
    "Call",
    "CodedCheck",
    "Comment",
    "Context",
    "Criteria",
    "DanglingSkill",
    "DeadCheck",
    "DeadReason",
    "Decorator",
    "Default",
    "Document",
    "Double",
    "Edit",
    "EvalCase",
    "EvalFault",
    "EvalFile",
    "EvalInput",
    "Exit",
    "Factory",
    "Fail",
    "Fence",
    "Field",
    "FileSummary",
    "Fix",
    "Frame",
    "FrontMatter",
    "Gap",
    "Group",
    "Guard",
    "Heading",
    "Kind",
    "Link",
    "Location",
    "MatcherKind",
    "Member",
    "Mention",
    "Model",
    "NotApplicable",
    "Option",
    "Origin",
    "OutboundCall",
    "OwnClass",
    "Page",
    "Parameters",
    "Pass",
    "ProductionCode",
    "RailsApp",
    "Related",
    "Request",
    "Rewrite",
    "Role",
    "Route",
    "Rule",
    "Sample",
    "Section",
    "Sentence",
    "Severity",
    "Sibling",
    "Skill",
    "Source",
    "Span",
    "SuiteFault",
    "SuiteRule",
    "SuiteSetup",
    "Suppression",
    "Test",
    "TestFile",
    "TestSummary",
    "Unsure",
    "Value",
    "Verdict",
    "Verdicts",
    "gaps",
    "has_role",
    "is_filled",
    "is_request_spec",
    "is_unconditional",
    "main_request",
    "named_route",
    "operand_of",
    "requests_under_test",
    "route_helper",
    "route_of",
    "same",
    "settled",
    "sign_in_around",
    "signs_in",
    "signs_out",
    "supply_of",
    "text_of",
    "truth",
]
