from perceptron_gui.cli.main import main

main(prog_name="perceptron-gui")
