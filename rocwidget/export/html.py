"""A report as one self-contained page."""

from base64 import b64encode

from .content import Report


def render(report: Report) -> bytes:
    from jinja2 import Environment, PackageLoader

    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    return environment.get_template("report.html.jinja").render(report=report).encode()
