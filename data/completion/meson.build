# bash-completion loads the file that is named after the command.
foreach program : programs
  install_data('flamepath-cli',
    rename: program,
    install_dir: get_option('datadir') / 'bash-completion/completions',
  )
endforeach
