-- One row per pair of a NOT annotation and a positive one that it cancels, in order.
from conflicts order by all
