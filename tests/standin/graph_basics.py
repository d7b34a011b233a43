"""What all of the GraphQL resolvers share: typed errors and paged lists."""


class TypedError(Exception):
    def __init__(self, kind, message):
        super().__init__(message)
        self.kind = kind


def connection(items, convert):
    def resolve(info, first=None, last=None, after=None, orderBy=None, includeArchived=True, **unsupported):  # noqa: N803
        assert not unsupported, f"the stand-in has no {unsupported}"
        start = max(len(items) - last, 0) if last else int(after or 0)
        first = first or last
        if first is None or not 1 <= first <= 100:
            raise TypedError("EXCESSIVE_PAGINATION", "`first` or `last` must be from 1 to 100.")
        page = (items[::-1] if orderBy and orderBy["direction"] == "DESC" else items)[start : start + first]
        return {
            "nodes": [convert(item) for item in page],
            "totalCount": len(items),
            "pageInfo": {
                "hasNextPage": start + first < len(items),
                "endCursor": str(start + len(page)) if page else None,
            },
        }

    return resolve
