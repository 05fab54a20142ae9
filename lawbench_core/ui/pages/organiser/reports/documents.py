"""A report as a page's context, and as files that need nothing else."""

from markupsafe import Markup

from lawbench_core.data import exports
from lawbench_core.resources import ASSETS
from lawbench_core.schema import Language
from lawbench_core.store import clock
from lawbench_core.studies.analysis import methods, tables
from lawbench_core.studies.analysis.exports import REPORT_TYPES, File, file_name
from lawbench_core.studies.analysis.report import Report
from lawbench_core.studies.definition import in_language
from lawbench_core.ui.pages.organiser.reports import figure
from lawbench_core.ui.shell import fragment
from lawbench_core.version import __version__


def context(report: Report, language: Language) -> dict[str, object]:
    return {
        "report": report,
        "study": report.study,
        "who": tables.who(report.study),
        "formats": tables,
        "tables": tables.Tables(report, language),
        "figure": figure.lay_out(report, language),
        "methods": methods.paragraph(report, language),
    }


def file(report: Report, kind: str, language: Language) -> File:
    """The whole report as "html", its figure as "svg", or its main table as "tex" or "md"."""
    if kind == "html":
        styles = [
            (ASSETS / "styles" / f"{name}.css").read_text(encoding="utf-8") for name in ("site", "reports")
        ]
        content = fragment(
            "reports/file.html",
            language,
            **context(report, language),
            title=in_language(report.study.definition.title, language),
            styles=Markup("".join(styles)),
            made=f"{clock.now():%Y-%m-%d %H:%M} UTC",
            version=__version__,
        ).encode()
    elif kind == "svg":
        content = fragment("reports/figure.html", language, **context(report, language), alone=True).encode()
    else:
        content = exports.render(tables.Tables(report, language).overall(), kind)
    return File(file_name(report.study, "report", report.reading, kind), content, REPORT_TYPES[kind])
