"""Methods that Ruby's own types and Rails' have, so that their names say nothing of a receiver."""

from codekeep.model.language import words

CORE_METHODS = words(
    """abs add all all? any? append as_json at attributes backtrace basename between? binmode blank?
    body bytes bytesize call capitalize cause ceil chars chomp chop chr clamp class clear clone
    close closed? code collect compact concat connect count cover? create create! cycle date day
    debug decode default delete delete_all delete_at delete_if destroy detect dig digest dirname
    downcase drop dump dup each each_char each_key each_line each_pair each_slice each_value
    each_with_index each_with_object empty? encode encoding end_with? entries eof eof? eql? equal?
    error errors escape except exclude? exist? exists? extend fatal fetch fill filter find find_all
    find_by first flat_map flatten floor flush format freeze frozen? get gets grep group_by gsub
    gsub! has_key? has_value? hash headers host hour id include include? index info inject insert
    inspect instance_of? invert is_a? join key key? keys kill kind_of? last length lines load lock
    map map! match match? max member? merge merge! message method min month name names new next nil?
    none? now one? open options pack params parse partition path pop port pos post prepend present?
    print push put puts query read readline readlines reduce reject reject! reload remove replace
    reset respond_to? reverse rewind round run sample save save! scan scheme seek select select!
    send set shift size slice sort sort_by source split start start_with? status step stop store
    string strip sub sub! succ sum symbolize_keys synchronize take tap then times to_a to_ary to_f
    to_h to_hash to_i to_io to_json to_param to_proc to_s to_set to_str to_sym to_time transform
    truncate type uniq unpack unshift upcase update update! uri url valid? value values values_at
    wait warn where write year zero? zip"""
)
