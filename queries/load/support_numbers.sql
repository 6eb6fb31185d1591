-- One row per staged support, in their order.
select support_no from numbered_supports order by staged_no
