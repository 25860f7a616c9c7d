"""The process that confines one command, and answers the calls that a filter cannot judge.

It has no filter and wider rules, and its time counts as the command's. A command can change a
call's memory and descriptors after the keeper has read them. So the keeper lets a call go on only
where that is safe whatever they hold, and otherwise carries it out itself.

One starts with every bot, so these modules import only the quickest of the standard library.
"""
