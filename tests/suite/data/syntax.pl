% Forms that a reader can get wrong.
t(- 1, -1, -(1), -(-(1)), - a, -(-1), 1 - 2, 1-2, a- -1, a-(-1), -(3)*2, - 2^2, -2^2, -a^2, +1, + 1, 1 -1).
t(f(a:-b), [a:-b|c], f(:-), - = +, \+a, \+ (a,b), \+(a), f(- , a), (a|b), f(a|b), f(;), [-], -(-), \+ - a, - * 1).
t({a,b}, '{}'(x), {}(x), {}, { }, [ ], '[]', [a|[]], [a,b|T], T, _, _, _Named, _Named).
t(1.0Inf, 1e10, 1E5, 1.5e-3, 1_000, 0x1F, 0o17, 0b101, 16'ff, 36'Z, 007, 0'a, 0''', 0' , 0'\n, 0'\\, -0'a, 0'é).
t('a''b', 'a\'b', 'a\x41\b', '\101\', '\u00e9\U0001F600', '\e\s\a\b\f\v\0\', "a""b", "a\nb", `ab`, 'a\
b', 'a\c   b').
t(é(Éa, _é), 日本, naïve, ñandú_2, Ünï).
t(a:b:c, a=(b), X is(1+2), 1-(2), a-(b,c), 2**3, 2^3^4, 1-2-3, 1-(2-3), a rem b, mod-1, 'table'-x, 'dynamic'=a).
t(- - a, -[1], \ a, $a, * = *, a = (dynamic), (dynamic a,b), table(a), [(a,b)], (a->b;c), (a*->b;c)).
p:-(a,b;c).
p :- a, % a comment. with a dot
     /* a block. with * and / */ b /**/, c.%right after the dot
t(=.., a=..b, '.'(a), a+'.', '%', '/*').
:- op(700, xfx, likes).
:- op(200, xf, [kg, !]).
:- op(300, fy, very).
t(ann likes very very tall, 3 kg, 3! + 4, likes(a), very, very - 1).
:- op(0, xfx, likes).
t(likes, likes(a, b)).
last(without, newline).