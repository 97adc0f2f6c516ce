"""A report as one self-contained page."""

from base64 import b64encode

from .document import INDENT, Report, cleaned, full_caption, numbered


def render(report: Report) -> bytes:
    from jinja2 import Environment, PackageLoader

    report = cleaned(report)
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    environment.filters["full_caption"] = full_caption
    blocks = [(type(block).__name__, number, block) for number, block in numbered(report)]
    return environment.get_template("report.html.jinja").render(report=report, blocks=blocks, indent=INDENT).encode()
