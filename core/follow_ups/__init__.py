"""Follow-ups, each made into a question that stands alone.

With no model (`by_planner`), `phrasing` takes off words like "what about", and `parts` cuts the
rest, and the earlier question, into names, periods, filters and so on. `placing` gives each part's
meanings, as `edits` of the earlier text. `editing` keeps an edit only if the `facts` of the two
plans differ as that edit allows, and asks back if several are left.
"""
