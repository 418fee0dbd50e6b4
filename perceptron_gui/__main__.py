from perceptron_gui.cli import main

main(prog_name="perceptron-gui")
