"""The groups as pymfe 0.4.4 has them. They never grow, so `standard` keeps its columns."""

_MEMBERS = {
    "general": """
        attr_to_inst cat_to_num freq_class inst_to_attr nr_attr nr_bin nr_cat nr_class nr_inst
        nr_num num_to_cat
    """,
    "statistical": """
        can_cor cor cov eigenvalues g_mean gravity h_mean iq_range kurtosis lh_trace mad max
        mean median min nr_cor_attr nr_disc nr_norm nr_outliers p_trace range roy_root sd
        sd_ratio skewness sparsity t_mean var w_lambda
    """,
    "info-theory": """
        attr_conc attr_ent class_conc class_ent eq_num_attr joint_ent mut_inf ns_ratio
    """,
    "model-based": """
        leaves leaves_branch leaves_corrob leaves_homo leaves_per_class nodes nodes_per_attr
        nodes_per_inst nodes_per_level nodes_repeated tree_depth tree_imbalance tree_shape
        var_importance
    """,
    "landmarking": """
        best_node elite_nn linear_discr naive_bayes one_nn random_node worst_node
    """,
    "clustering": "ch int nre pb sc sil vdb vdu",
    "concept": "cohesiveness conceptvar impconceptvar wg_dist",
    "itemset": "one_itemset two_itemset",
    "complexity": """
        c1 c2 cls_coef density f1 f1v f2 f3 f4 hubs l1 l2 l3 lsc n1 n2 n3 n4 t1 t2 t3 t4
    """,
}

PYMFE_GROUPS = {group: tuple(names.split()) for group, names in _MEMBERS.items()}
STANDARD_GROUPS = ("general", "info-theory", "statistical", "model-based", "landmarking")
STANDARD_MEASURES = tuple(sorted(name for group in STANDARD_GROUPS for name in PYMFE_GROUPS[group]))
