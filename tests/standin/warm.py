"""Does once, in the process that the command's runs are forked from, what each run would do anew."""

import gc

import snowballstemmer
from jinja2 import Environment

from viber_gh.jobs.pr_feedback.reading import phrases, wording
from viber_gh.templating import render
from viber_gh.text import markdown

# Each test has an empty cache folder, so it would compile every template that it fills.
_compile = Environment.compile
_compiled = {}


def _compile_once(environment, source, name=None, filename=None, raw=False, defer_init=False):
    if filename is None:
        return _compile(environment, source, name, filename, raw, defer_init)
    if (filename, source) not in _compiled:
        _compiled[filename, source] = _compile(environment, source, name, filename)
    return _compiled[filename, source]


Environment.compile = _compile_once
_templates = render._packaged(cached_on_disk=False)
for _name in _templates.list_templates(["j2"]):
    _templates.get_template(_name)
for _name in phrases._table():
    phrases.pattern(_name)
wording.is_known("the")
markdown.tokens("*Warm*", inline=True)
snowballstemmer.stemmer("english")
# A collection would touch every object, and so copy every page of the parent.
gc.freeze()
