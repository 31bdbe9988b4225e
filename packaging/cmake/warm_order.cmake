# gold and mold cannot insert into their layout; they link a binary that starts a little later.
include(CheckLinkerFlag)
set(warm_order ${CMAKE_CURRENT_LIST_DIR}/warm_order.ld)
check_linker_flag(CXX "-T${warm_order}" NVCCW_LINKER_TAKES_ORDER)
if(NVCCW_LINKER_TAKES_ORDER)
  target_link_options(nvccw PRIVATE "-T${warm_order}")
  set_property(TARGET nvccw APPEND PROPERTY LINK_DEPENDS ${warm_order})
endif()
