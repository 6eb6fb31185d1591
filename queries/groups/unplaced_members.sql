-- One row per staged member without a genome, which is taken out.
delete from staged_members where genome is null and member is not null returning line, member
