def pick(view, place):
    return view.legal_actions()[place]
