"""Names that `speclint` exports."""

from speclint.model.production import Member, ProductionCode
from speclint.model.suite import FileSummary, SuiteFault, SuiteRule, TestSummary

__all__ = ["FileSummary", "Member", "ProductionCode", "SuiteFault", "SuiteRule", "TestSummary"]
