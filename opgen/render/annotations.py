from opgen.render.declarations import class_name as class_name
