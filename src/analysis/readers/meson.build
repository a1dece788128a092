subdir('ctf')
