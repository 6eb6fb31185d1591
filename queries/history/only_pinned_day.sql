-- For a session that asks about the pinned day alone: look its releases up once. As constants they
-- make plans smaller, and let scans skip the blocks of other releases.
set variable in_force = {
    go: _go_release(_pinned_day()),
    groups: _groups_release(_pinned_day()),
    group_terms: _group_terms_release(_pinned_day())
};
create temp macro _go_release(as_of) as getvariable('in_force').go;
create temp macro _groups_release(as_of) as getvariable('in_force').groups;
create temp macro _group_terms_release(as_of) as getvariable('in_force').group_terms;
