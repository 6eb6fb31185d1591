-- Ask the rules about the pinned day's NOT rows and replaced accessions, which are few.
insert into denials select protein_key, term_no, _bit() from _denied_at(_pinned_day());
insert into substitutes select *, _bit() from _substitutes_at(_pinned_day());
