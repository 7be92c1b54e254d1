graph [ node [ id 1 age 7 code "12" ] node [ id 2 ] edge [ source 1 target 2 weight NP.FLOAT64(2.5) ] ]
