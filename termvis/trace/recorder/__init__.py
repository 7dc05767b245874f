"""Recording a program or a pane into a `.rec` folder."""
