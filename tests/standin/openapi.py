"""Holds REST requests and the stand-in's own answers against GitHub's OpenAPI description."""

import re
from functools import cache

from jsonschema import Draft4Validator, validators
from openapi_schema_validator import OAS30Validator

from tests.standin.schemas import openapi

_BLANKS = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}
_TYPES = {str: "string", int: "integer", bool: "boolean", list: "array", dict: "object"}
_valid_shapes = set()


def _unless_null(keyword):
    check = Draft4Validator.VALIDATORS[keyword]

    def lenient(validator, rule, value, schema):
        return () if value is None and schema.get("nullable") else check(validator, rule, value, schema)

    return lenient


# By `nullable` GitHub means that null is allowed whatever else the schema says.
_Validator = validators.extend(
    OAS30Validator, {keyword: _unless_null(keyword) for keyword in ("enum", "allOf", "anyOf", "oneOf")}
)


def resolved(node):
    while "$ref" in node:
        section, name = node["$ref"].split("/")[-2:]
        node = openapi()["components"][section][name]
    return node


def path_pattern(template):
    return re.compile(
        re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template)
        .replace("<path>[^/]+", "<path>.*")
        .replace("<branch>[^/]", "<branch>.")
        .replace("<ref>[^/]", "<ref>.")
    )


def _operation(method, template):
    return openapi()["paths"][template][method.lower()]


@cache
def parameters(method, template):
    return {resolved(each)["name"] for each in _operation(method, template).get("parameters", [])}


def _violations(schema, value):
    validator = _Validator({**schema, "components": openapi()["components"]})
    return [
        f"{error.json_path}: {error.message[:200]}"
        for error in validator.iter_errors(value)
        # The description forgets that the fork of a pull request can have been deleted.
        if not (error.instance is None and error.json_path.endswith(".head.repo"))
    ]


def request_faults(method, template, query, body):
    """Return what the description holds against a request."""
    operation = _operation(method, template)
    faults = [f"unknown parameter {name}" for name in query if name not in parameters(method, template)]
    if "requestBody" in operation:
        schema = resolved(operation["requestBody"]["content"]["application/json"]["schema"])
        faults += _violations(schema, body)
        fields = {name for shape in schema.get("oneOf", [schema]) for name in shape.get("properties", {})}
        faults += [f"unknown field {name}" for name in body or {} if name not in fields]
    return faults


def checked_answer(method, template, status, body):
    """Return the body with blanks for the required fields that it lacks, and what is wrong with it.

    A route states only the fields that mean something here. Validation is slow, so each shape of
    answer is validated until it has passed once.
    """
    responses = _operation(method, template)["responses"]
    response = resolved(responses.get(str(status), {}))
    schema = response.get("content", {}).get("application/json", {}).get("schema")
    if status >= 400:
        # The description lists only some of the ways in which a request can be refused.
        schema = schema or {
            "$ref": f"#/components/schemas/{'validation' if status == 422 else 'basic'}-error"
        }
    elif not response:
        return body, [f"unknown status {status}"]
    if schema is None:
        return body, [] if body is None else [f"status {status} has no body"]
    shape, faults = set(), []
    body = _completed(schema, body, "$", shape, faults)
    key = (method, template, status, frozenset(shape))
    if key not in _valid_shapes:
        faults += _violations(schema, body)
    if not faults:
        _valid_shapes.add(key)
    return body, sorted(set(faults))


def _completed(schema, value, place, shape, faults):
    """Fill in a value. Add what validation depends on to `shape`, and unknown fields to `faults`."""
    schema = _schema_for(schema, value)
    if isinstance(value, list):
        shape.add((place, list))
        return [_completed(schema.get("items", {}), each, f"{place}[]", shape, faults) for each in value]
    if not isinstance(value, dict):
        is_restricted = schema.keys() & {"enum", "pattern", "minLength", "maxLength", "minimum", "maximum"}
        shape.add((place, repr(value) if is_restricted else type(value)))
        return value
    shape.add((place, frozenset(value)))
    fields = schema.get("properties", {})
    if fields:
        faults += [f"{place}: unknown field {name}" for name in value if name not in fields]
    blanks = {name: _blank(fields.get(name, {})) for name in schema.get("required", ()) if name not in value}
    return blanks | {
        name: _completed(fields.get(name, {}), each, f"{place}.{name}", shape, faults)
        for name, each in value.items()
    }


def _schema_for(schema, value):
    """Follow references, merge the parts of an `allOf`, and choose the alternative that fits the value."""
    schema = resolved(schema)
    if parts := [_schema_for(each, value) for each in schema.get("allOf", ())]:
        fields = {name: field for part in parts for name, field in part.get("properties", {}).items()}
        required = [name for part in parts for name in part.get("required", ())]
        return {"type": "object", "properties": fields, "required": required}
    choices = [_schema_for(each, value) for each in schema.get("oneOf", schema.get("anyOf", ()))]
    for choice in choices:
        has_fields = not isinstance(value, dict) or value.keys() <= choice.get("properties", {}).keys()
        # A rule's `type` says which of the alternatives it is.
        kinds = choice.get("properties", {}).get("type", {}).get("enum")
        is_its_kind = not (kinds and isinstance(value, dict) and "type" in value) or value["type"] in kinds
        if choice.get("type") == _TYPES.get(type(value)) and has_fields and is_its_kind:
            return choice
    return choices[0] if choices else schema


def _blank(schema):
    """Return the emptiest value that a schema allows."""
    if resolved(schema).get("nullable"):
        return None
    schema = _schema_for(schema, {})
    if "enum" in schema:
        return schema["enum"][0]
    if "required" in schema:
        return {name: _blank(schema["properties"].get(name, {})) for name in schema["required"]}
    if "minLength" in schema:
        return "0" * schema["minLength"]
    return _BLANKS.get(schema.get("type"))
