-- Store one answer.
insert into store.answers values ($key, $definitions, $loads, $answer)
