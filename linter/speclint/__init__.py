"""Everything that a rule author imports."""

from speclint.model.context import Context as Context
from speclint.model.context import DeadReason as DeadReason
from speclint.model.context import Frame as Frame
from speclint.model.context import Guard as Guard
from speclint.model.document import Document as Document
from speclint.model.document import Suppression as Suppression
from speclint.model.eval_api import *  # noqa: F403
from speclint.model.flow import *  # noqa: F403
from speclint.model.rails_api import *  # noqa: F403
from speclint.model.rule import Criteria as Criteria
from speclint.model.rule import Option as Option
from speclint.model.rule import Rule as Rule
from speclint.model.rule import Sample as Sample
from speclint.model.skill_api import *  # noqa: F403
from speclint.model.smell_api import *  # noqa: F403
from speclint.model.source import Location as Location
from speclint.model.source import Source as Source
from speclint.model.source import Span as Span
from speclint.model.steps import AnyStep as AnyStep
from speclint.model.steps import Assertion as Assertion
from speclint.model.steps import Binding as Binding
from speclint.model.steps import DeadCheck as DeadCheck
from speclint.model.steps import Double as Double
from speclint.model.steps import Exit as Exit
from speclint.model.steps import MatcherKind as MatcherKind
from speclint.model.steps import Request as Request
from speclint.model.tests import Group as Group
from speclint.model.tests import Test as Test
from speclint.model.tests import TestFile as TestFile
from speclint.model.values import Call as Call
from speclint.model.values import Origin as Origin
from speclint.model.values import Value as Value
from speclint.model.verdicts import Edit as Edit
from speclint.model.verdicts import Fail as Fail
from speclint.model.verdicts import Fix as Fix
from speclint.model.verdicts import NotApplicable as NotApplicable
from speclint.model.verdicts import Pass as Pass
from speclint.model.verdicts import Related as Related
from speclint.model.verdicts import Rewrite as Rewrite
from speclint.model.verdicts import Severity as Severity
from speclint.model.verdicts import Unsure as Unsure
from speclint.model.verdicts import Verdict as Verdict
from speclint.model.verdicts import Verdicts as Verdicts
from speclint.version import __version__ as __version__
